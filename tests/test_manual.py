import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from annotator.files import sample

ROOT = Path(__file__).parent.parent
PAGES = sorted(ROOT.glob("docs/*.md"))
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def as_script(page):
    """Python blocks share one namespace, and shell blocks run in their place between them."""
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    steps = [
        code if kind == "python" else f"subprocess.run(['sh', '-ec', {code!r}], check=True)" for kind, code in blocks
    ]
    return "\n".join(steps)


@pytest.mark.skipif(os.name != "posix", reason="the commands are written for a POSIX shell")
@pytest.mark.parametrize("page", [page for page in PAGES if as_script(page)], ids=lambda page: page.name)
def test_the_manuals_code_and_commands_run(page, tmp_path):
    for name in ("franconia.txt", "kent.xml"):
        shutil.copy(sample(name), tmp_path)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = f"import subprocess\n{as_script(page)}"
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_the_files_that_it_names_exist(page):
    paths = re.findall(r"`(?:python )?((?:annotator|benchmarks|tests)/[\w/.]+)", page.read_text(encoding="utf-8"))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES if f"(docs/{page.name}" not in readme] == []
