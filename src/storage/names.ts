// Which names in a folder can be logs. Only a file's content says whether a `.json` is one.

const ARCHIVE = /\.eval$/i;
const JSON_FILE = /\.json$/i;
const TIMESTAMPED = /^\d{4}-\d\d-\d\dT\d\d[:-]\d\d/;
/** What Inspect keeps beside its logs. */
const SIDECARS = ["logs.json", "listing.json", "eval-set.json"];
/** Git's store, and Inspect's sample buffers and checkpoints. */
const NOT_A_LOG_FOLDER = /^\.git$|^\.buffer$|\.checkpoints$/;

function baseName(path: string): string {
  return path.replace(/^.*[/\\]/s, "");
}

export function isArchiveName(path: string): boolean {
  return ARCHIVE.test(path);
}

export function isJsonName(path: string): boolean {
  return JSON_FILE.test(path);
}

export function isTimestamped(path: string): boolean {
  return TIMESTAMPED.test(baseName(path));
}

export function isSidecar(path: string): boolean {
  return SIDECARS.includes(baseName(path));
}

export function mayHoldLogs(folderName: string): boolean {
  return !NOT_A_LOG_FOLDER.test(folderName);
}

/** `._name` holds the attributes that macOS keeps for `name`. */
export function mayBeLog(fileName: string): boolean {
  return (isArchiveName(fileName) || isJsonName(fileName)) && !fileName.startsWith("._");
}

/** The same judgement, for a store that lists whole paths below a folder. */
export function mayBeLogPath(relativePath: string): boolean {
  const folders = relativePath.split("/");
  return mayBeLog(folders.pop() ?? "") && folders.every(mayHoldLogs);
}
