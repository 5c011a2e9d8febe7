"""The shipped classifiers."""

from beelens.native.models import SHIPPED
from beelens.wings.classifier import References
from beelens.wings.formats import classifier_json


def shipped_references() -> References:
    return classifier_json.read((SHIPPED / "wing-lineage" / "classifiers.json").read_bytes())
