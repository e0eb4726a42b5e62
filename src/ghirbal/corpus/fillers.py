"""Model-written examples of words that say how a post is meant, or when, and not what it is about.

They need not be complete: the lexicon places the like words of any dialect near them.
"""

_GREETINGS = """
والله يارب ياخي ياعم حبيبي حبيبتي قلبي روحي عمري عيوني صباح مساء الخير النور شكرا تسلم يسلمو مبروك
اهلا مرحبا هلا
"""

_COMMENTS = """
هه لول خخ حلو حلوه جميل روعه رائع كويس زين منيح مزيان باهي تمام صح غلط اكيد طبعا اصلا بجد صراحه جد فعلا
عادي ابدا دايما دائما احيانا خالص مره كتير كثير اوي ليه ايه اه لا يوه اوف اخ يلعن غبي حمار تافه
"""

_EVERYDAY = """
حاجه شي اشي شيء حد محد واحد ناس حدا زول كلام حكي قلت اقول يقول بقول بيقول تقول شفت اشوف شوف بشوف عارف
اعرف بعرف ادري مدري ابي ابغي بغيت نحب عايزه خليك خلي خلوني تعال روح جاي قاعد بكره امبارح مبارح النهارده
توا هلق
"""

_FEELINGS = """
بحب احب احبك بحبك اكره حاسس احس بحس اشعر شعور احساس نفسي ودي اتمني زعلان حزين حزن فرح فرحه سعاده سعيد
مبسوط تعبان زهقان خايف خوف غضب قهر ضحك اضحك ابكي دموع وجع شوق وحشتني اشتقت حب
😂 🤣 😭 ❤ 💔 😍 😊 😅 🙏 👍 🌹 😢 😡 💙 🙂 😔
"""

_WISHES = """
الله اللهم ربنا ربي رب يارب امين الحمدلله الحمد سبحان ماشاء شاء انشالله استغفر حسبي حسبنا الوكيل يرحمه يرحم
ارحم ارحمنا اغفر يغفر يحفظك يحفظ احفظ يبارك بارك يوفقك يسعدك يشفي اشف يرزقك ارزقنا ارزقني اجعل اجعلنا جزاك
يجزاك يعطيك العافيه يعين يستر يخليك يهديك اعوذ اسالك نسالك برحمتك صلي وسلم
"""

_TIMES = """
يوم اليوم امس غدا غد اول الاول الاولي الثاني الماضي الماضيه المقبل المقبله القادم القادمه الجاري الحالي
مؤخرا حاليا قريبا ايام الاسبوع الشهر شهر العام عام السنه سنوات الساعه ساعات السبت الاحد الاثنين الثلاثاء
الاربعاء الخميس يناير فبراير مارس ابريل مايو يونيو يوليو اغسطس سبتمبر اكتوبر نوفمبر ديسمبر
"""

_REPORTING = """
قال قالت يقول اكد اكدت يؤكد تؤكد اعلن اعلنت يعلن تعلن كشف كشفت يكشف تكشف اوضح يوضح توضح اشار اضاف صرح ذكر
ذكرت افاد افادت عاجل شاهد تفاصيل بالفيديو بالصور
"""

FILLER_KINDS = [
    sorted(set(words.split()))
    for words in (f"{_GREETINGS} {_COMMENTS} {_EVERYDAY} {_FEELINGS}", _WISHES, _TIMES, _REPORTING)
]

# What exports put in place of links and names, and the commonest English and French words.
_LATIN = """
url link mention user username rt via amp http https www com
the an and or but of to in on at by for with from as is are was were be been it its this that these those
you your we our they their he she his her my me not no yes do does did have has had will would can all just
after before about into over than then there here when where which who what how also more most much many some
any each other such same only very so if because while would could should
le la les un une des du de et ou mais dans sur pour par avec sans est sont pas ne que qui ce ces cette il
elle ils nous vous je tu on au aux en son sa ses mon ma plus tout tous bien tres
"""

LATIN_STOP_WORDS = sorted(set(_LATIN.split()))
