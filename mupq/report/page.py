"""Tables, plots and notes as one HTML file that needs no other."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from mupq.report.model import Column, Notes, Section, Table, column_groups, one_line

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"


def page(title: str, sections: Sequence[Section], plots: Sequence[tuple[str, str]]) -> str:
    """Return the HTML page. Each plot is given as its title and its SVG element."""
    parts = [(each.title, _table(each)) for each in sections if isinstance(each, Table)]
    parts += [(name, f"<figure>{svg}</figure>") for name, svg in plots]
    parts += [(each.title, _list(each.lines)) for each in sections if isinstance(each, Notes)]
    links = (f'<li><a href="#s{i}">{_text(name)}</a></li>' for i, (name, _) in enumerate(parts))
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<link rel="icon" href="data:,">',
        f"<title>{_text(title)}</title>",
        f"<style>\n{_asset('page.css')}</style>\n</head>\n<body>",
        f"<h1>{_text(title)}</h1>",
        f"<details><summary>Contents</summary><ul>{''.join(links)}</ul></details>",
        *(
            f'<section id="s{i}">\n<h2>{_text(name)}</h2>\n{body}\n</section>'
            for i, (name, body) in enumerate(parts)
        ),
        f"<script>\n{_asset('page.js')}</script>\n</body>\n</html>\n",
    ]
    # Character references survive whatever encoding stdout has.
    return "\n".join(lines).encode("ascii", "xmlcharrefreplace").decode()


def _table(table: Table) -> str:
    openings = ["<td>" if column.numeric else '<td class="text">' for column in table.columns]
    rows = (
        "".join(f"{opening}{_text(cell)}</td>" for opening, cell in zip(openings, row, strict=True))
        for row in table.rows
    )
    head, body = ("\n".join(f"<tr>{row}</tr>" for row in part) for part in (_head(table), rows))
    return (
        f'<div class="frame"><table>\n<thead>{head}</thead>\n<tbody>{body}</tbody>\n</table></div>'
        + (_list(table.notes) if table.notes else "")
    )


def _head(table: Table) -> Iterator[str]:
    groups = column_groups(table.columns)
    if any(name for name, _ in groups):
        yield "".join(
            f'<th scope="colgroup" colspan="{len(at)}">{_text(name)}</th>'
            if name
            else f'<td colspan="{len(at)}"></td>'
            for name, at in groups
        )
    yield "".join(map(_heading, table.columns))


def _heading(column: Column) -> str:
    style = "" if column.numeric else ' class="text"'
    unit = column.unit and f" <small>{_text(column.unit)}</small>"
    return f'<th scope="col"{style}><button type="button">{_text(column.name)}{unit}</button></th>'


def _list(lines: Sequence[str]) -> str:
    return f'<ul class="notes">{"".join(f"<li>{_text(line)}</li>" for line in lines)}</ul>'


def _text(text: str) -> str:
    return escape(one_line(text))


def _asset(name: str) -> str:
    return files("mupq.report").joinpath(name).read_text(encoding="utf-8")
