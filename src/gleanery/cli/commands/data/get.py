"""The `get` command."""

import sys
from typing import Annotated, Literal

from typer import Argument, Option

from gleanery.cli.options import Fields, SchemaName, Verbose, schema_from
from gleanery.cli.startup import short_run
from gleanery.errors import InputError


@short_run()
def get(
    url: Annotated[str, Argument(metavar="URL", help="The page's address, or a saved page.")],
    fields: Fields = None,
    schema: SchemaName = None,
    format: Annotated[
        Literal["table", "jsonl", "csv", "markdown"] | None,
        Option(help="markdown gives the main content. Default: a table on a terminal, and jsonl in a pipe."),
    ] = None,
    delay: Annotated[float | None, Option(metavar="SECONDS", help="Between requests. Default: 0.")] = None,
    render: Annotated[
        Literal["auto", "always", "never"] | None, Option(help="When to use a browser. Default: where it helps.")
    ] = None,
    user_agent: Annotated[str | None, Option(metavar="TEXT", help="Say who is asking, and how to reach you.")] = None,
    header: Annotated[
        list[str] | None, Option(metavar="'NAME: VALUE'", help="Write a secret as ${VARIABLE}. May be repeated.")
    ] = None,
    verbose: Verbose = False,
) -> None:
    """Print one page's record, or its list of records. It needs no project, and leaves no files.

    With neither --fields nor --schema, the fields are drafted from the page.
    """
    from gleanery.api.pages import get
    from gleanery.cli.harvest_options import named_values, settings_from
    from gleanery.cli.log import tell
    from gleanery.cli.output.records import print_markdown, print_records
    from gleanery.pipeline.runtime.async_tasks import run_to_end
    from gleanery.schema.sources import fields_line

    headers = named_values(header, ":", "--header")
    settings = settings_from(delay=delay, render=render, user_agent=user_agent, headers=headers)
    wanted = get.wanted_schema(None, schema_from(schema, fields))
    if format == "markdown":
        if wanted:
            raise InputError("Markdown is the page's main content, so it takes neither --fields nor --schema.")
        print_markdown(get.get_markdown(url, settings=settings, report=tell))
        return
    found = get.read_page(run_to_end(get.load_page(url, None, settings, tell)), wanted, tell)
    if wanted is None:
        tell(f'Drafted: --fields "{fields_line(found.schema)}"')
    print_records(found.records, found.schema, format or ("table" if sys.stdout.isatty() else "jsonl"))
