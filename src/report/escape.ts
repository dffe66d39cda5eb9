// Names and paths come from other people. Each format has one function here that keeps them text.

/** Control characters, line separators, and the marks that reorder text. */
const INVISIBLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\p{Cs}]/gu;

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** For a terminal, and the first step for every other format. */
export function visible(text: string): string {
  return text.replace(INVISIBLE, unicodeEscape);
}

/** A CI runner obeys a line that starts with `::`, and `##[` or `##vso[` anywhere. */
export function withoutCommands(output: string): string {
  return output.replace(/^([^\S\n]*):(?=:)/gm, "$1\\:").replace(/##(vso)?\[/g, "##$1\\[");
}

/** What `JSON.stringify` leaves as it is, of the characters above and of a CI runner's commands. */
const UNSAFE_IN_JSON = /[\x7f-\x9f\p{Zl}\p{Zp}\p{Bidi_Control}]|#(?=#(?:vso)?\[)/gu;

export function asJsonText(json: string): string {
  return json.replace(UNSAFE_IN_JSON, unicodeEscape);
}

function entity(character: string): string {
  return `&#${character.codePointAt(0)};`;
}

export function asHtml(text: string): string {
  return visible(text).replace(/[&<>"']|#(?=#)/g, entity);
}

/**
 * `$` before a digit cannot close a formula, and `_` inside a word is no emphasis, so amounts and names stay legible.
 * GitHub finds links, mentions and emoji even in escaped text, so a word joiner breaks those up.
 */
export function asMarkdown(text: string): string {
  return visible(text)
    .replace(/[\\`*[\]<>|~&!#]|\$(?!\d)|(?<![a-zA-Z\d])_|_(?![a-zA-Z\d])|^[-+=](?!\$\d)|(?<=^\d+)[.)]/g, "\\$&")
    .replace(/@|:(?=\S)|#(?=\d)|www(?=\.)|GH(?=-\d)/gi, "$&&#8288;");
}

/** For a quoted label. Mermaid has its own way to write an entity. */
export function asMermaid(text: string): string {
  return visible(text).replace(/(?!: |\$\d|(?<=[a-z\d])_[a-z\d])[^\p{L}\p{N} .,/()+≥~-]/gu, (character) =>
    entity(character).slice(1),
  );
}

export function asAnnotationText(text: string): string {
  return withoutCommands(visible(text)).replaceAll("%", "%25");
}

export function asAnnotationProperty(text: string): string {
  return asAnnotationText(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
}

/** A spreadsheet runs a cell that starts with one of these, even after spaces. */
export function asCsvText(text: string): string {
  return withoutCommands(visible(text).replace(/^(?=\s*[=+\-@＝＋－＠])/, "'"));
}
