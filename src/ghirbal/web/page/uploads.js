// The files that the user chose or dropped, each as [path, file], and how they travel to the server.

// An export's folder can hold gigabytes of photos. Their first bytes are enough to tell what they are.
const MEDIA = /^(image|video|audio)\//;
const BYTES_OF_MEDIA = 4096;

export function chosenFiles({ files }) {
  return [...files].map((file) => [file.webkitRelativePath || file.name, file]);
}

export async function droppedFiles({ items }) {
  // The items can be asked only until the drop's handler returns.
  const found = [...items]
    .filter(({ kind }) => kind === "file")
    .map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesIn(entry) : [[file.name, file]];
    });
  return (await Promise.all(found)).flat();
}

/** As web/uploads.py unpacks it. */
export function packed(files) {
  const parts = files.map(([, file]) => (MEDIA.test(file.type) ? file.slice(0, BYTES_OF_MEDIA) : file));
  const sizes = files.map(([path], place) => [path, parts[place].size]);
  return new Blob([JSON.stringify(sizes), "\n", ...parts]);
}

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]];
  const [reader, entries] = [entry.createReader(), []];
  // A reader gives about a hundred at a time.
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length > 0;)
    entries.push(...some);
  return (await Promise.all(entries.map(filesIn))).flat();
}
