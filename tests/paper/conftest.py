import pytest

from mupq import store

CSV = "scheme,machine,operation,value,unit,citation\nONE,Pi,sign,0.1,kcycles,toy\n"


@pytest.fixture
def paper(cli, tmp_path):
    """Makes the table of these keys from these runs, in a folder with an awkward name."""
    folder = tmp_path / "my [paper]"

    def make(keys, *runs, top="", section="tables"):
        (folder / "runs").mkdir(parents=True, exist_ok=True)
        for place, each in enumerate(runs):
            store.save(each, folder / f"runs/{place}.json")
        (folder / "toy.csv").write_text(CSV)
        own = "".join(f"    {line.strip()}\n" for line in keys.split(";"))
        text = f"{section}:\n  t:\n    runs: runs/*.json\n{own}{top}"
        (folder / "paper.yml").write_text(text)
        make.outcome = cli("paper", folder / "paper.yml")
        assert make.outcome.status in (0, 1)
        return make.outcome.stderr if make.outcome.status else make.file.read_text()

    make.file = folder / "generated/t.tex"
    return make
