"use strict";

const byName = new Intl.Collator("en", { numeric: true }).compare;

// "1,234", "2.50x", "up to 752", "best 99" and "<0.1" are figures. A dash gives NaN.
function figure(text) {
  const value = parseFloat(text.replace(/,|^(up to|mean|best|tied) |^</g, ""));
  return text.startsWith("<") ? value / 2 : value;
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

  const isText = heading.classList.contains("text");
  const rows = Array.from(body.rows, (row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return { row, key: isText ? text : figure(text) };
  });
  // Rows without a figure come last in both directions.
  rows.sort((a, b) =>
    isText ? sign * byName(a.key, b.key) : isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || 0,
  );
  body.append(...rows.map(({ row }) => row));
}

for (const heading of document.querySelectorAll('th[scope="col"]')) {
  heading.addEventListener("click", () => sortBy(heading));
}
