"""Scores the `lists` suite with models that did not train on the scored site, or trains the list models that we ship.

python -m benchmarks.list_models 0.86 0.93     fail under this F1 or this precision
python -m benchmarks.list_models --ship        write the models that we ship too
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.labelled_sites import folder_of
from benchmarks.list_models.cases import as_json
from benchmarks.list_models.invented_sites import invented_site
from benchmarks.list_models.sites import ListSite, detail_sites, disguised, labelled_site, score, with_foreign_schema
from benchmarks.list_models.training import cases_of, fit_models
from gleanery.learn.learner import learn_recipe
from gleanery.learn.records.choose import MODEL_FILES, ListModels
from gleanery.recipe.extractor import Extractor
from gleanery.schema import load_schema

FOLDS = 4
INVENTED_SITES = 1100
NOT_TRAINED_ON = ("talk-rubykaigi",)  # the `catalogues` suite has this site too


def training_sites(labelled: list[ListSite], invented: int) -> list[ListSite]:
    own = [site for site in labelled if site.name not in NOT_TRAINED_ON]
    foreign = (with_foreign_schema(site, own) for site in own[::3])
    return [*own, *map(disguised, own), *foreign, *detail_sites(5), *map(invented_site, range(invented))]


def save(models: ListModels, folder: Path) -> None:
    for model, file in zip(models, MODEL_FILES, strict=True):
        model.save(folder / file.name)


def figures_of(site: ListSite, model: Path) -> dict[str, float]:
    """Each field's F1, as the suite counts it."""
    case = folder_of("lists") / site.name
    extractor = Extractor(learn_recipe(site.pages, load_schema(case / "schema.yaml"), model=model))
    pairs = []
    for page, truth in zip(site.pages, site.truth, strict=True):
        records = [{"data": as_json(record.data), "text": record.text} for record in extractor.records(page)]
        pairs += score.matched(case, "", truth, records)[0]
    return dict(score.field_scores(pairs))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for floor in ("f1", "precision"):
        parser.add_argument(floor, nargs="?", type=float, default=0)
    parser.add_argument("--ship", action="store_true")
    options = parser.parse_args()
    labelled = [labelled_site(case) for case in sorted(folder_of("lists").iterdir())]
    cases = cases_of(training_sites(labelled, INVENTED_SITES))
    if options.ship:
        save(fit_models(cases, members=12), MODEL_FILES[0].parent)
    figures: list[float] = []
    for fold in range(FOLDS):
        left_out = labelled[fold::FOLDS]
        names = {site.family for site in left_out}
        with tempfile.TemporaryDirectory() as folder:
            save(fit_models([site for site in cases if site.family not in names], members=3), Path(folder))
            for site in left_out:
                of_fields = figures_of(site, Path(folder))
                print(f"  {site.name}:", ", ".join(f"{name} {figure:.2f}" for name, figure in of_fields.items()))
                figures += of_fields.values()
    f1, precision = fmean(figures), score.TALLY["right"] / score.TALLY["given"]
    print(f"lists {f1:.3f}, precision {precision:.3f} ({len(figures)} figures)")
    return int(f1 < options.f1 or precision < options.precision)


if __name__ == "__main__":
    sys.exit(main())
