import { by, groupBy, type NonEmpty } from "../../collections.js";
import { Unreadable } from "../../failures.js";
import { type Member, nameOf } from "./entry.js";

/** Members that are read together. The first gives the piece its place in the file. */
export type Piece =
  | { kind: "header" | "journal header" | "unread"; members: NonEmpty<Member> }
  | { kind: "sample"; members: NonEmpty<Member>; hidden: boolean }
  | { kind: "chunked sample"; members: NonEmpty<Member>; hidden: boolean; hasMetadata: boolean };

const HEADER = /^((?:[^/]+\/)*?)(?:header\.json|_journal\/start\.json)$/;
const WHOLE_SAMPLE = /^samples\/.*_epoch_\d+\.json$/s;
const CHUNK = /^(samples\/.*_epoch_\d+)\/(sample|metadata|events\/(\d+))\.json$/s;
/** What macOS writes beside each file: its attributes, not JSON. */
const TWIN = /(^|\/)\._[^/]*$/;
const HEADER_TWIN = /^(?!__MACOSX\/)(.*\/)?\._(header|start)\.json$/;

/** Names as Inspect wrote them. A desktop tool may put the members in a folder, or use backslashes. */
function byLogName(members: readonly Member[]): Map<string, NonEmpty<Member>> {
  const separator = members.some((member) => member.rawName.includes("/")) ? "/" : "\\";
  const pathOf = (member: Member): string => nameOf(member).replaceAll(separator, "/");
  // A sample's id can start with `._` too, but only a Mac writes such a twin for the header.
  const hasTwins = members.some((member) => HEADER_TWIN.test(pathOf(member)));
  const isAttributes = (path: string): boolean => path.startsWith("__MACOSX/") || (hasTwins && TWIN.test(path));
  const files = members.filter((member) => !isAttributes(pathOf(member)));
  const folders = files.flatMap((member) => HEADER.exec(pathOf(member))?.[1] ?? []);
  const folder = folders.sort(by((name) => name.length))[0] ?? "";
  if (!folders.every((other) => other.startsWith(folder)))
    throw new Unreadable("It holds several logs. Zip each by itself.");
  return groupBy(files, (member) => (pathOf(member).startsWith(folder) ? pathOf(member).slice(folder.length) : ""));
}

function chunkedSamples(named: Map<string, NonEmpty<Member>>): Piece[] {
  const chunks = [...named].flatMap(([name, members]) => {
    const [, folder, part, firstEvent] = CHUNK.exec(name) ?? [];
    return folder ? [{ folder, part, firstEvent, member: members.at(-1) ?? members[0] }] : [];
  });
  return [...groupBy(chunks, (chunk) => chunk.folder)].map(([folder, parts]) => {
    const sample = parts.find(({ part }) => part === "sample");
    if (!sample) throw new Unreadable(`It is incomplete: ${folder} has no sample.json. Convert the log again.`);
    const metadata = parts.filter(({ part }) => part === "metadata");
    const events = parts.filter(({ firstEvent }) => firstEvent).sort(by(({ firstEvent }) => Number(firstEvent)));
    return {
      kind: "chunked sample",
      members: [sample.member, ...[...metadata, ...events].map(({ member }) => member)],
      hidden: named.has(`${folder}.json`),
      hasMetadata: metadata.length > 0,
    };
  });
}

/** Says what each member is, in the order of the file. Of members that share a name, the last listed is the log's. */
export function layOut(members: readonly Member[]): Piece[] {
  const named = byLogName(members);
  const header = (named.get("header.json") ?? named.get("_journal/start.json"))?.at(-1);
  if (!header) throw new Unreadable("It is a zip archive with no Inspect header. Leave it out.");
  const kind = named.has("header.json") ? "header" : "journal header";
  const pieces: Piece[] = [{ kind, members: [header] }, ...chunkedSamples(named)];
  for (const [name, repeats] of named) {
    if (!WHOLE_SAMPLE.test(name)) continue;
    for (const member of repeats) pieces.push({ kind: "sample", members: [member], hidden: member !== repeats.at(-1) });
  }
  const read = new Set(pieces.flatMap((piece) => piece.members));
  for (const member of members) if (!read.has(member)) pieces.push({ kind: "unread", members: [member] });
  return pieces.sort(by((piece) => piece.members[0].offset));
}
