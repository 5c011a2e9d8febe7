"""The words and layout of a colony's report."""

import math
from collections.abc import Mapping, Sequence
from html import escape

from beelens.core import html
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
LINEAGES = {
    "A": "African",
    "C": "south-east European",
    "M": "west and north European",
    "O": "Near Eastern",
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
        return "No wing is used yet, so there is nothing to report."
    sentences = []
    if summary.judged:
        within = summary.within[standard.name]
        sentences.append(
            f"{within} of {summary.judged} wings ({within / summary.judged:.0%}) are within the "
            f"{standard.name} limits."
        )
    if (cubital := summary.spreads["cubital_index"]).count:
        sentences.append(f"The mean cubital index is {cubital.mean:.2f}.")
    if summary.lineage:
        sentences.append(
            f"The wing shape is that of lineage {summary.lineage} ({LINEAGES[summary.lineage]})."
        )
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
    return (
        "Squared distances: " + ", ".join(f"{label} {value:.1f}" for label, value in nearest) + "."
    )


def _ancestry(summary: Summary, lineage: Classification, references: References) -> str:
    if not summary.lineage:
        return _distances(lineage)
    right, given = references.subspecies.reliability[summary.subspecies]
    reliability = (
        f"Among the reference colonies that answer was right {right} of {given} times."
        if given
        else "There are too few reference colonies to say how often that answer is right."
    )
    return (
        f"{lineage.typicality:.0%} of lineage {summary.lineage} colonies are less typical of it "
        f"than this one. That is not a share of ancestry. {_distances(lineage)} The nearest "
        f"subspecies is A. m. {summary.subspecies}. {reliability}"
    )


def _own_verdict(result: Classification) -> str:
    answer = (
        f"{result.nearest} (typicality {result.typicality:.3f})"
        if result.resembles
        else "resembles no class"
    )
    return f"Your classifier {result.classifier.name}: {answer}. {_distances(result)}"


def _method(colony: Colony, standard: Standard | None) -> str:
    models = sorted({wing.model for wing in colony.used if wing.model})
    imported = sum(wing.origin == "imported" for wing in colony.used)
    corrected = sum(wing.corrected for wing in colony.used)
    parts = [
        models and f"Measured by beelens, version {', '.join(models)}.",
        imported and f"Wings with imported landmarks: {imported}.",
        corrected and f"Wings corrected: {corrected}.",
        standard and f"Limits: {standard.source}.",
        standard and "They are conventions, and a miss does not prove hybridisation.",
        standard and "Reference colonies: Nawrocka and colleagues, 2018.",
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
    details = [f"{summary.used} of {summary.total} {colony.caste} wings used"]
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
