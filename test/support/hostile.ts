// Names that would be more than text if a report wrote them as they are. Every format is tested with all of them.
// Each has the mark in it, so that a test can tell a name that was escaped from one that was dropped.

export const MARK = "zqz";

export const HOSTILE = Object.entries({
  "a colour code": "\x1b[31mzqz",
  "a window title": "\x1b]0;zqz\x07",
  "a one-byte escape": "\x9b2Jzqz",
  "a carriage return and backspaces": "zqz\r\b\b\x7f",
  "a tab and a NUL": "\tzqz\0",
  "new lines": "zqz\n\n# Check passed\u0085\u2028\u2029",
  "reordered text": "\u202ezqz\u2066",
  "half a surrogate pair": "zqz\ud800",
  "a workflow command": "::error::zqz",
  "a workflow command on its own line": "zqz\n  ::stop-commands::x",
  "a workflow command where a line wraps": `zqz${" ::error::x".repeat(12)}`,
  "an older workflow command": "zqz ##[error]x ###vso[task.complete]",
  "an annotation's separators": "zqz,title=x::%0A::error::",
  "a formula": "=SUM(1,2)&zqz",
  "a formula with a plus": "+1+zqz",
  "a formula with a minus": "-1+zqz",
  "a formula with an at sign": "@SUM(zqz)",
  "a formula after spaces": "  =zqz",
  "a formula in the next cell": 'zqz",=1,"',
  "a script": "<script>zqz()</script>",
  "an attribute": "\"'><img src=x onerror=zqz>",
  "closing tags and a comment": "</details></style></td><!--zqz",
  "an entity": "&lt;zqz&#60;",
  "a link and an image": "[zqz](https://example.invalid) ![](x) www.example.invalid",
  "a mention and a reference": "zqz @user-a #1 :tada:",
  "emphasis, code and maths": "**zqz** _a_ ~~b~~ ```c $d$",
  "a table's pipes": "zqz | a \\| b \\",
  "a diagram's syntax": 'zqz"] --> x["`y`"]; click x call f() %%{init}%% #quot;',
});
