"""resources/NOTICE.txt, which the About box shows, agrees with the package and its dependencies."""

import re
import tomllib
from importlib.metadata import distribution
from pathlib import Path

from packaging.licenses import canonicalize_license_expression
from packaging.requirements import Requirement

from annotator.files import resource

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NOTICE = resource("NOTICE.txt").read_text(encoding="utf-8")


def installed(requirements):
    for requirement in map(Requirement, requirements):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            yield (found := distribution(requirement.name)).metadata
            yield from installed(found.requires or [])


def test_the_licence_expression_is_valid_and_has_the_notices_licences():
    assert canonicalize_license_expression(PROJECT["license"]) == PROJECT["license"]
    assert set(PROJECT["license"].split(" AND ")) == set(re.findall(r"\((\S+)\)", NOTICE))


def test_the_notice_names_every_dependency_under_a_gnu_licence():
    licences = {
        metadata["Name"]: metadata.get("License-Expression") or " ".join(metadata.get_all("Classifier", []))
        for metadata in installed(PROJECT["dependencies"])
    }
    copyleft = {name: licence for name, licence in licences.items() if "GPL" in licence}
    assert copyleft
    for name, licence in copyleft.items():
        stated = re.search(rf"\b{name}\b.*\((\S+)\)", NOTICE)
        assert stated and stated[1] in licence, name
