"""The options that the commands on files and workspaces have in common."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, show_default=False)


WorkspaceArgument = Annotated[Path, typer.Argument(metavar="WORKSPACE", help="The workspace's folder.")]
Country = Annotated[str | None, option("The region's ISO country code, such as JP.", metavar="CODE")]
Subdivision = Annotated[str | None, option("The state or province, for its holidays.", metavar="CODE")]
Timezone = Annotated[str | None, option("The region's time zone, such as Asia/Tokyo.")]
