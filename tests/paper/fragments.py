"""Reads back what a fragment's reader sees."""

import re


def lines_of(fragment):
    """The cells of each line of the table, with *stars* for bold and without the rest of TeX."""
    body = fragment.partition("\\toprule\n")[2].partition("\\bottomrule")[0]
    for pattern, plain in (
        (r"\\begin{tabular}\[t\]{@{}.@{}}(.*?)\\\\(.*?)\\end{tabular}", r"\1 \2"),
        (r"\\multicolumn{\d+}{c(@{})?}|\\scriptsize|\\,", ""),
        (r"\\textbf{(.*?)}", r"*\1*"),
        (r"\\cite{(.*?)}", r"[\1]"),
        (r"\$\\pm\$", "±"),
        (r"\$\\times\$", "x"),
        ("~", " "),
    ):
        body = re.sub(pattern, plain, body)
    lines = (re.sub(r"[{}$\\]", "", line) for line in body.splitlines() if line.endswith(r"\\"))
    return [[cell.strip() for cell in line.split("&") if cell.strip()] for line in lines]


def note_of(fragment):
    return " ".join(fragment.partition("\\raggedright")[2].split())
