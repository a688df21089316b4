const plain = (text) => text.toLowerCase().replaceAll(/\s+/g, " ").replaceAll("\u2212", "-");

for (const figure of document.querySelectorAll(".searchable")) {
  const body = figure.querySelector("tbody");
  const headers = [...figure.querySelectorAll("th")];
  figure.querySelector("input").addEventListener("input", ({ target }) => {
    const words = plain(target.value).split(" ");
    for (const row of body.rows) {
      const text = plain([...row.cells].map((cell) => cell.textContent).join(" "));
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
  headers.forEach((header, column) => header.addEventListener("click", () => {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of headers) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const text = (row) => row.cells[column].textContent;
    const isBlank = (row) => ["", "NA"].includes(text(row));
    // An estimate with its interval sorts by the estimate.
    const number = (row) => Number(text(row).replaceAll(",", "").split(" ")[0]);
    const rows = [...body.rows];
    const compare = rows.every((row) => isBlank(row) || !Number.isNaN(number(row)))
      ? (a, b) => number(a) - number(b)
      : (a, b) => text(a).localeCompare(text(b), "en", { numeric: true });
    body.append(...rows.sort((a, b) => isBlank(a) - isBlank(b) || sign * compare(a, b)));
  }));
}
