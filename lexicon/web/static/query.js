// The SPARQL page: Ctrl+Enter runs the query, and the caret goes to an error.

const form = document.getElementById("editor");
const editor = form.elements.query;

editor.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit(form.elements.run);
});

// A query has a URL of its own, unless it is too long for one.
form.addEventListener("submit", () => {
  form.method = encodeURIComponent(editor.value).length > 8000 ? "post" : "get";
});

const place = document.querySelector("[data-line]")?.dataset;
if (place) {
  const above = editor.value.split("\n").slice(0, place.line - 1);
  const caret = above.reduce((sum, line) => sum + line.length + 1, Number(place.column));
  editor.focus();
  editor.setSelectionRange(caret, caret);
}
