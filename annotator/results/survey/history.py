"""A species' detection history, in the wide form that occupancy packages read."""

from annotator.results.report import Cell, Result
from annotator.results.survey.survey import Survey


def detection_history(survey: Survey) -> Result:
    species, species_name = survey.chosen, survey.labels[survey.chosen].name
    rows: list[list[Cell]] = []
    for site in survey.timed_sites:
        tallies = [survey.nightly.get((site, night)) for night in survey.nights]
        judged = [tally if tally and tally.judged[species] else None for tally in tallies]
        rows.append(
            [
                site,
                *(None if each is None else int(each.present[species] > 0) for each in judged),
                *(None if each is None else each.judged_minutes[species] for each in judged),
                *map(str, survey.nights),
                species_name,
            ]
        )
    numbers = range(1, len(survey.nights) + 1)
    nightly = (f"{name}.{n}" for name in ("y", "minutes", "night") for n in numbers)
    return Result(
        name="history",
        title=f"Detection history of {species_name}",
        caption="For occupancy models, such as those of R's unmarked: a row for each site, with 1, "
        "0 or NA for each night (y.1, y.2…), then the minutes judged, the dates and the species.",
        columns=["site", *nightly, "species"],
        rows=rows,
        missing="NA",
        species=species_name,
        **survey.confirmed(species, timed=True),
    )
