import { asHtml } from "../escape.js";
import type { Grid } from "../log-table.js";

/** HTML that is safe to write as it is. Only `html` and the style sheet make one. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Content = string | Markup | readonly Content[];

function sourceOf(content: Content): string {
  if (typeof content === "string") return asHtml(content);
  return content instanceof Markup ? content.source : content.map(sourceOf).join("");
}

/** A template in which every string is text. */
export function html(template: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(String.raw({ raw: template }, ...contents.map(sourceOf)));
}

export function htmlTable({ titles, rows, textColumns }: Grid): Markup {
  const kind = (column: number): string => (column === 0 ? "name" : column < textColumns ? "text" : "figure");
  const body = rows.map(
    (row) => html`<tr>${row.map((cell, column) => html`<td class="${kind(column)}">${cell}</td>`)}</tr>\n`,
  );
  const head = titles.map((title, column) => html`<th class="${kind(column)}" scope="col">${title}</th>`);
  return html`<div class="scrolls"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}
