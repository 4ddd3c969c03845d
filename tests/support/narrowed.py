"""A registration of few questions and targets, so that a whole report is quick to build."""

from pathlib import Path

import yaml

from silica.core.paths import HOME, PACKAGE
from silica.study.registration import load_registration


def narrow_registration(questions, targets, shown=()):
    path = Path("config/registration.yaml")
    file = yaml.safe_load((HOME / path).read_bytes())
    file["questions"] = {name: file["questions"][name] for name in questions}
    file["targets"] = {name: file["targets"][name] for name in targets}
    for target in file["targets"].values():
        kept = [q for q in target.get("questions", []) if q in questions]
        target["questions"] = kept or questions[:1]  # a question with no target is left out
    path.write_text(yaml.safe_dump(file, sort_keys=False), encoding="utf-8")
    Path("config/targets").mkdir(exist_ok=True)
    others = {}
    for shipped in PACKAGE.glob("experiments/**/targets.yaml"):
        others |= yaml.safe_load(shipped.read_bytes()).get("targets", {})
    hidden = {
        name: target | {"when": ["nothing"]} for name, target in others.items() if name not in shown
    }
    text = yaml.safe_dump({"targets": hidden})
    Path("config/targets/hidden.yaml").write_text(text, encoding="utf-8")
    return load_registration()
