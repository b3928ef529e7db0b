"use strict";
// Makes each [data-table] sortable by its headings, and searchable by its columns of text.
for (const box of document.querySelectorAll("[data-table]")) {
  const body = box.querySelector("tbody");
  const rows = [...body.rows];
  const headings = [...box.querySelectorAll("thead th")];
  const textColumns = headings.filter((th) => "text" in th.dataset).map((th) => th.cellIndex);
  const collator = new Intl.Collator(undefined, { numeric: true });
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

  const sortBy = (heading) => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const keyed = rows.map((row) => [row.cells[heading.cellIndex].textContent, row]);
    const compare = textColumns.includes(heading.cellIndex)
      ? ([a], [b]) => sign * collator.compare(a, b)
      // No mark is not a low mark: it goes last in either direction.
      : ([a], [b]) => isNaN(a) - isNaN(b) || sign * (a - b) || 0;
    body.replaceChildren(...keyed.sort(compare).map(([, row]) => row));
  };

  for (const heading of headings) {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(heading));
    heading.append(button);
  }

  const search = box.querySelector("input[type=search]");
  search.addEventListener("input", () => {
    const words = plain(search.value).split(/\s+/);
    for (const row of rows) {
      const text = plain(textColumns.map((column) => row.cells[column].textContent).join(" "));
      row.hidden = !words.every((word) => text.includes(word));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    box.querySelector("[role=status]").textContent = `${shown} of ${rows.length}`;
  });
  box.querySelector("[data-tools]").hidden = false;
}
