// The keys are those of web/refusals.py. A name is isolated, since it may run left to right.
export const refusals = {
  emptyPost: () => "لا يمكن إسناد موضوع إلى منشور فارغ.",
  nameTaken: (name) => `يوجد موضوع باسم «${name}». اختر اسمًا آخر.`,
  noFile: () => "لا يوجد ملف مفتوح. افتح ملفًا أولًا.",
  noKeyword: (name) => `الموضوع «${name}» بلا كلمات مفتاحية. أعطه كلمتين أو ثلاثًا.`,
  noNewLabels: (name) => `ليس في «${name}» تصنيفات لمنشورات لم تُراجَع بعد.`,
  noPosts: (name) => `ليس في «${name}» أي منشور.`,
  noTopic: (name) => `لا يوجد موضوع باسم «${name}». ربما أُزيل من تبويب آخر.`,
  nothingToUndo: () => "لا شيء للتراجع عنه في هذا التبويب.",
  oneTopic: () => "أدخل كلمات مفتاحية لموضوعين على الأقل.",
};

// Any other refusal is told by its kind, with the server's own words under it.
const REFUSALS_BY_STATUS = {
  403: "الخادم يرفض الطلبات من هذا العنوان.",
  409: "تعذّرت الكتابة، فلم يُحفظ شيء.",
  413: "الحجم أو العدد يتجاوز الحد المسموح.",
};

function refused({ reason, name, status, detail }) {
  if (reason in refusals) return refusals[reason](`\u2068${name}\u2069`);
  return `${REFUSALS_BY_STATUS[status] ?? "تعذّر إتمام الطلب."} التفاصيل بالإنجليزية:\n${detail}`;
}

// Counts stand after a colon where they can, since a noun after a number changes with the number.
export default {
  product: "غربال",
  otherLanguage: "English",
  theme: "فاتح أو داكن",
  views: { timeline: "المنشورات", review: "المراجعة", topics: "المواضيع", try: "جرّب نصًا" },
  cancel: "إلغاء",
  close: "إغلاق",
  save: "حفظ",
  offline: "الخادم لا يستجيب. ما حفظته من قبل في أمان.",
  refused,
  token: "رمز الدخول",
  tokenNeeded: "هذا الخادم يطلب رمز الدخول",

  welcome: "اقرأ منشوراتك حسب الموضوع",
  welcomeHint: "أفلت ملفًا هنا: CSV أو Excel أو JSON أو Parquet أو نص عادي أو أرشيف X.",
  open: "فتح ملف",
  opening: "جارٍ القراءة والتصنيف…",
  cannotOpen: "تعذّر فتح الملف",
  openHint: "إن كان السبب عمودًا أو الترميز فحدّده هنا.",
  textColumn: "عمود النصوص",
  labelColumn: "عمود التصنيفات",
  encoding: "الترميز",
  tryAgain: "إعادة المحاولة",
  download: "تنزيل",
  downloads: { sorted: "المنشورات المصنّفة", labels: "تصحيحاتك", model: "النموذج" },
  modelIsBehind: "أعد التدريب أولًا ليشمل النموذج آخر تغييراتك.",

  allTopics: "كل المواضيع",
  noTopic: "بلا موضوع",
  search: "ابحث بأي إملاء",
  status: "الحالة",
  all: "الكل",
  statuses: { sure: "مؤكّد", unsure: "غير مؤكّد", unknown: "مجهول", reviewed: "مُراجَع" },
  postCount: (count) => `المنشورات: ${count}`,
  volume: {
    hour: "المنشورات في الساعة",
    day: "المنشورات في اليوم",
    week: "المنشورات في الأسبوع",
    month: "المنشورات في الشهر",
    year: "المنشورات في السنة",
  },
  peak: (count) => `الذروة: ${count}`,
  wholePeriod: "عرض كل التواريخ",
  noPosts: "لا منشورات مطابقة.",
  emptyPost: "(فارغ)",
  range: (first, last, total) => `${first} إلى ${last} من ${total}`,
  previous: "السابق",
  next: "التالي",
  fileLabel: "التصنيف في الملف",

  why: "لماذا؟",
  modelSays: "إجابة النموذج",
  runnerUp: "الموضوع التالي",
  closeCall: "الفارق ضئيل: الكلمات تميل إلى الموضوع الأول، وإن كان هذا أكثر شيوعًا.",
  related: "كلمات ذات صلة",
  broughtInBy: (word) => `جاءت بها كلمة ${word}`,
  shading: "التظليل",
  speaksFor: "تؤيد الموضوع",
  speaksAgainst: "تعارضه",
  nothingKnown: "لا يعرف النموذج شيئًا في هذا النص.",
  tryHint: "اكتب نصًا أو الصقه لترى موضوعه والكلمات التي دلّت عليه.",

  chooseTopic: "موضوعه الصحيح",
  findTopic: "ابحث عن موضوع",
  confirm: "تأكيد",
  skip: "تخطٍّ",
  undo: "تراجع",
  undone: "تم التراجع.",
  removeCorrection: "إزالة التصحيح",
  upNext: "المنشورات التالية",
  reviewDone: "لم يبقَ شيء للمراجعة.",
  showSkipped: "عرض ما تخطّيته",
  reviewed: "تمت مراجعته",
  stillUnsure: "غير مؤكّد بعد",
  savedIn: "يُحفظ كل تغيير فورًا في",

  quality: "الدقة التقديرية",
  startingModel: "نموذج البداية",
  lastRetraining: "التدريب السابق",
  nowModel: "بعد تصحيحاتك",
  qualityNote: (count, margin) =>
    `قيست على المنشورات المراجَعة (${count})، وأجاب عن كلٍّ منها نموذج لم يتدرّب عليه. ` +
    `هامش الخطأ: ${margin}. تبدأ المراجعة بالمنشورات الصعبة، فقد تكون دقة الملف كله أعلى.`,
  seenInTraining: "إن كان نموذج البداية قد تدرّب على هذه المنشورات فالأرقام أعلى من حقيقتها.",
  tooFewLabels: (count) =>
    `التصحيحات أقل من أن تكفي للتقدير. راجع ${count} منشورًا مختلفًا على الأقل ثم أعد التدريب.`,
  retrainForEstimate: "أعد التدريب لتحصل على تقدير.",
  promise: (share) => `يُفترض أن تصحّ الإجابات «المؤكّدة» بنسبة ${share} على الأقل.`,
  noPromise: "«مؤكّد» تعني أوضح المنشورات، دون ضمان لنسبة دقة معيّنة.",
  notLearnt: (count) => `تغييرات لم يتعلّمها النموذج بعد: ${count}`,
  retrain: "إعادة التدريب",
  retraining: "جارٍ التدريب…",
  retrained: "اكتمل التدريب.",
  notRetrained: "تعذّر التدريب، وتصحيحاتك محفوظة. التفاصيل بالإنجليزية:",

  addTopic: "إضافة موضوع",
  rename: "تغيير الاسم",
  topicName: "اسم الموضوع",
  notLearntYet: "أسند إليه بضعة منشورات في المراجعة ثم أعد التدريب.",
  keywords: "الكلمات المفتاحية",
  fromKeywords: "البدء من كلمات مفتاحية",
  keywordsHint:
    "سمِّ مواضيعك وأعطِ كلًّا منها كلمتين أو ثلاثًا، وسيتعلّم النموذج الباقي من المنشورات المفتوحة. " +
    "تحلّ هذه المواضيع محل المواضيع الحالية، إلا ما فيه منشورات مراجَعة.",
  train: "تدريب",
  twoTopicsNeeded: refusals.oneTopic(),
  dropKeywords: "العودة إلى نموذج البداية",
  importLabels: (count) => `استخدام تصنيفات الملف (${count})`,
};
