"""The words and layout of a colony's report."""

import math
from collections.abc import Mapping, Sequence
from html import escape

from beelens.core import html
from beelens.core.messages import Message
from beelens.wings.classifier import Classification, References
from beelens.wings.colony import Colony, Summary, summarise
from beelens.wings.ranking import best_fit
from beelens.wings.report import charts
from beelens.wings.standards import Standard
from beelens.wings.wing import Wing

# By index: its name, and the decimals that its precision warrants.
INDICES = {
    "cubital_index": ("Cubital index", 2),
    "hantel_index": ("Hantel index", 3),
    "precubital_index": ("Precubital index", 2),
    "discoidal_shift": ("Discoidal shift (°)", 1),
}


def number(value: float, decimals: int) -> str:
    return (
        "\N{EN DASH}"
        if math.isnan(value)
        else f"{value:z.{decimals}f}".replace("-", "\N{MINUS SIGN}")
    )


def _between(low: float, high: float, decimals: int) -> str:
    return (
        number(low, 0)
        if math.isnan(low)
        else f"{number(low, decimals)} to {number(high, decimals)}"
    )


def _answer(summary: Summary, standard: Standard) -> str:
    if not summary.used:
        return Message("wings.nothing-used")
    sentences = []
    if judged := summary.judged:
        within, name = summary.within[standard.name], standard.name
        share = f"{within / judged:.0%}"
        sentences.append(Message("wings.within", wings=within, of=judged, share=share, name=name))
    if (cubital := summary.spreads["cubital_index"]).count:
        sentences.append(Message("wings.mean-cubital", mean=f"{cubital.mean:.2f}"))
    if summary.lineage:
        region = Message(f"wings.lineage-{summary.lineage.lower()}")
        sentences.append(Message("wings.lineage", lineage=summary.lineage, region=region))
    return " ".join(sentences)


def _indices(summary: Summary, standard: Standard | None) -> str:
    rows = []
    for index, (name, decimals) in INDICES.items():
        spread = summary.spreads[index]
        low, high = getattr(standard, index, (math.nan, math.nan))
        cells = [
            number(spread.mean, decimals),
            number(spread.deviation, decimals),
            _between(spread.low, spread.high, decimals),
            _between(spread.least, spread.most, decimals),
            _between(low, high, decimals),
            str(spread.count),
        ]
        rows.append([name if summary.caste == "worker" else f"{name}, unvalidated", *cells])
    return html.table(
        "Indices",
        ["Index", "Mean", "SD", "95% interval of the mean", "Range", "Limits", "Wings"],
        rows,
    )


def _distances(result: Classification) -> str:
    nearest = sorted(result.distances.items(), key=lambda item: item[1])[:4]
    return Message("wings.distances", each=", ".join(f"{k} {value:.1f}" for k, value in nearest))


def _ancestry(summary: Summary, lineage: Classification, references: References) -> str:
    if not summary.lineage:
        return _distances(lineage)
    right, given = references.subspecies.reliability[summary.subspecies]
    sentences = (
        Message("wings.typicality", share=f"{lineage.typicality:.0%}", lineage=summary.lineage),
        _distances(lineage),
        Message("wings.subspecies", name=summary.subspecies),
        Message("wings.right", right=right, of=given) if given else Message("wings.few-references"),
    )
    return " ".join(sentences)


def _own_verdict(result: Classification) -> str:
    answer = Message("wings.own-class", name=result.nearest, typicality=f"{result.typicality:.3f}")
    answer = answer if result.resembles else Message("wings.no-class")
    name, distances = result.classifier.name, _distances(result)
    return Message("wings.own-verdict", name=name, answer=answer, distances=distances)


def _method(colony: Colony, standard: Standard | None) -> str:
    models = sorted({wing.model for wing in colony.used if wing.model})
    imported = sum(wing.origin == "imported" for wing in colony.used)
    corrected = sum(wing.corrected for wing in colony.used)
    parts = [
        models and Message("wings.measured-by", versions=", ".join(models)),
        imported and Message("wings.imported", count=imported),
        corrected and Message("wings.corrected", count=corrected),
        standard and Message("wings.sources", limits=standard.source),
    ]
    return " ".join(part for part in parts if isinstance(part, str))


def article(
    colony: Colony, standards: Sequence[Standard], references: References, links: Mapping[Wing, str]
) -> str:
    """The report, for a page that loads `report.css`. `links` say where each wing opens.

    `standards` is the one that the user chose, or all of them.
    """
    summary = summarise(colony, standards, references)
    standard = {each.name: each for each in standards}[best_fit([summary])]
    limits = standard if colony.caste == "worker" else None
    facts = {"Apiary": colony.apiary, "Queen": colony.queen, "Sampled": colony.date}
    details: list[str] = [
        Message("wings.used", used=summary.used, of=summary.total, caste=colony.caste)
    ]
    details += [f"{label}: {value}" for label, value in facts.items() if value]
    figures = (
        [charts.histogram(colony), charts.scatter(colony, limits, links)] if colony.used else []
    )
    paragraphs = []
    if colony.mean_shape is not None:
        figures.append(charts.mean_shape(colony, colony.mean_shape))
        if limits:
            lineage = references.lineage.classify(colony.mean_shape)
            figures.append(charts.discriminants(lineage))
            paragraphs.append(_ancestry(summary, lineage, references))
        paragraphs += [_own_verdict(own.classify(colony.mean_shape)) for own in references.own]
    return "".join(
        [
            f'<article class="report"><header><h2>{escape(colony.name)}</h2>',
            f"<p>{escape(' · '.join(details))}</p></header>",
            html.verdict(_answer(summary, standard), summary.notes),
            _indices(summary, limits),
            f'<div class="charts">{"".join(figures)}</div>',
            *(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs),
            f'<p class="notes">{escape(colony.notes)}</p>' if colony.notes else "",
            f"<footer>{escape(_method(colony, limits))}</footer></article>",
        ]
    )


def document(colony: Colony, standards: Sequence[Standard], references: References) -> bytes:
    """The report as a file of its own. On a screen, a list of the wings follows it."""
    links = {wing: f"#wing-{place}" for place, wing in enumerate(colony.wings, 1)}
    rows = (
        [
            html.Markup(f'<span id="{link[1:]}">{escape(wing.file)}, wing {wing.number}</span>'),
            *(number(getattr(wing.shown_indices, key), n) for key, (_, n) in INDICES.items()),
            f"{wing.verdict or wing.status}. {wing.reason}".strip(),
        ]
        for wing, link in links.items()
    )
    wings = html.table("Wings", ["Wing", *(name for name, _ in INDICES.values()), "Status"], rows)
    listed = f'<section class="report wings"><h2>Wings</h2>{wings}</section>'
    body = article(colony, standards, references, links) + listed
    return html.document(f"{colony.name}: wing report", body)
