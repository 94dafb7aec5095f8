"""The `harvest` command."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from gleanery.cli.options import Examples, Fields, Model, Verbose, schema_from

Many = list[str] | None


def harvest(
    urls: Annotated[Many, Argument(metavar="URL", help="Where each site starts. Default: the project's.")] = None,
    sites: Annotated[Path | None, Option(metavar="FILE", help="Further URLs: a text, CSV or XLSX list.")] = None,
    fields: Fields = None,
    schema: Annotated[
        str | None, Option(metavar="NAME|FILE", help="Built in, or YAML. Default: store pages only.")
    ] = None,
    project: Annotated[Path, Option(metavar="DIR", help="The project's folder; made if it is missing.")] = Path(),
    db: Annotated[str | None, Option(metavar="URL", help="postgresql://user@host/name, in place of SQLite.")] = None,
    cluster: Annotated[bool, Option("--cluster", help="Have the database's workers do it, and follow them.")] = False,
    detach: Annotated[bool, Option("--detach", help="With --cluster: submit the sites, and don't follow.")] = False,
    delay: Annotated[float | None, Option(metavar="SECONDS", help="Between requests to a host. Default: 1.")] = None,
    concurrency: Annotated[int | None, Option(metavar="N", help="Requests at once to a host. Default: 4.")] = None,
    max_pages: Annotated[int | None, Option(metavar="N", min=1, help="Pause each site after this many pages.")] = None,
    learn_only: Annotated[
        bool, Option("--learn-only", help="Stop after the survey, to look before the crawl.")
    ] = False,
    retry_failed: Annotated[bool, Option("--retry-failed", help="Try the latest run's failed URLs again.")] = False,
    strict: Annotated[bool, Option("--strict", help="Exit with 3 on any doubt, too.")] = False,
    examples: Examples = None,
    model: Model = None,
    like: Annotated[Many, Option(metavar="URL", help="A page of the wanted kind.")] = None,
    include: Annotated[Many, Option(metavar="PATTERN", help="Fetch only URLs that hold this; * is anything.")] = None,
    exclude: Annotated[Many, Option(metavar="PATTERN", help="Never fetch URLs that hold this.")] = None,
    depth: Annotated[int | None, Option(metavar="N", help="The most links from the start page.")] = None,
    allow_host: Annotated[Many, Option(metavar="HOST", help="A further host that belongs to the site.")] = None,
    list_only: Annotated[
        bool | None, Option("--list-only/--whole-site", help="Take only the start page's list. Default: if filtered.")
    ] = None,
    index: Annotated[bool | None, Option(help="Index the pages for search. Default: yes.")] = None,
    sitemaps: Annotated[bool | None, Option(help="Read the site's sitemaps. Default: yes.")] = None,
    render: Annotated[
        Literal["auto", "always", "never"] | None, Option(help="When to use a browser. Default: where it helps.")
    ] = None,
    user_agent: Annotated[str | None, Option(metavar="TEXT", help="Say who is crawling, and how to reach you.")] = None,
    header: Annotated[Many, Option(metavar="'NAME: VALUE'", help="Write a secret as ${VARIABLE}.")] = None,
    cookies: Annotated[Path | None, Option(metavar="FILE", help="A cookies.txt file.")] = None,
    basic_auth: Annotated[str | None, Option(metavar="'${VARIABLE}'", help="What holds user:password.")] = None,
    login: Annotated[str | None, Option(metavar="URL", help="The page with the login form.")] = None,
    login_field: Annotated[Many, Option(metavar="NAME=VALUE", help="Write a secret as ${VARIABLE}.")] = None,
    form: Annotated[
        Many, Option(metavar="NAME=VALUE", help="Search with the start page's form. A NAME twice: two searches.")
    ] = None,
    proxy: Annotated[str | None, Option(metavar="URL", help="An HTTP proxy.")] = None,
    ca_file: Annotated[Path | None, Option(metavar="FILE", help="A further certificate authority to trust.")] = None,
    limit: Annotated[Many, Option(metavar="NAME=VALUE", help="Change a limit, as in response_seconds=120.")] = None,
    verbose: Verbose = False,
) -> None:
    """Crawl whole sites, and store their records in a project's database.

    Run again, it resumes an unfinished run, or else revisits. The schema and the settings are remembered for each site
    in the project's gleanery.yaml. Options that name a URL, pattern, host, header, field or limit may be repeated.
    """
    from gleanery.api import harvest
    from gleanery.cli.harvest_options import form_values, named_values, roots_from, settings_from
    from gleanery.cli.log import tell
    from gleanery.cli.output.progress import showing_progress
    from gleanery.cli.output.summary import print_summary
    from gleanery.cli.output.terminal import counted
    from gleanery.errors import InputError

    if detach and not cluster:
        raise InputError("--detach needs --cluster.")
    settings = settings_from(
        delay=delay, concurrency=concurrency, examples=examples, model=model, like=like, include=include,
        exclude=exclude, depth=depth, allow_hosts=allow_host, list_only=list_only, sitemaps=sitemaps, index=index,
        render=render,
        user_agent=user_agent, headers=named_values(header, ":", "--header"), cookies=cookies, basic_auth=basic_auth,
        proxy=proxy, ca_file=ca_file, limits=named_values(limit, "=", "--limit"), login=login,
        login_fields=named_values(login_field, "=", "--login-field"), form=form_values(form),
    )  # fmt: skip
    roots, wanted = roots_from(urls, sites), schema_from(schema, fields)
    asked: dict[str, Any] = {
        "project": project, "db": db, "settings": settings, "max_pages": max_pages, "learn_only": learn_only,
        "retry_failed": retry_failed,
    }  # fmt: skip
    stopped = "Stopped. What was fetched is stored; run it again to go on."
    try:
        if cluster:
            from gleanery.cluster import follow, submit

            names = submit(roots, wanted, **asked)
            tell(f"Submitted {counted(len(names), 'site')} to the cluster.")
            if detach:
                return
            stopped = "The cluster goes on. To look: gleanery status. To stop it: gleanery stop"
            with showing_progress() as progress:
                summary = follow(project, sites=names, db=db, learn_only=learn_only, progress=progress, report=tell)
        else:
            with showing_progress() as progress:
                summary = harvest.harvest(roots, wanted, progress=progress, **asked)
    except KeyboardInterrupt:
        tell(stopped)
        raise typer.Exit(130) from None
    print_summary(summary)
    if summary.errors:
        raise typer.Exit(1)
    if summary.is_incomplete or (strict and summary.needs_attention):
        raise typer.Exit(3)
