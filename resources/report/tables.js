for (const figure of document.querySelectorAll(".searchable")) {
  const body = figure.querySelector("tbody");
  const headers = [...figure.querySelectorAll("th")];
  figure.querySelector("input").addEventListener("input", ({ target }) => {
    const wanted = target.value.toLowerCase();
    for (const row of body.rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  });
  headers.forEach((header, column) => header.addEventListener("click", () => {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of headers) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const text = (row) => row.cells[column].textContent;
    const number = (row) => (text(row) === "NA" ? sign * Number.MAX_VALUE : +text(row).replaceAll(",", ""));
    const compare = header.classList.contains("number")
      ? (a, b) => number(a) - number(b)
      : (a, b) => text(a).localeCompare(text(b), "en", { numeric: true });
    body.append(...[...body.rows].sort((a, b) => sign * compare(a, b)));
  }));
}
