"""`genelink serve`"""

from __future__ import annotations

import errno
import logging
import os
import socket
from typing import Annotated

from typer import Option

from genelink.cli import options
from genelink.cli.messages import tell
from genelink.errors import GenelinkError, UsageError
from genelink.extras import needs_extra

_SHUTDOWN_SECONDS = 5


def serve(
    host: Annotated[
        str,
        Option(
            metavar="ADDRESS",
            help="Where to listen. 0.0.0.0 lets in other machines, with no password.",
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="The port. 0 takes any free one.")
    ] = 8000,
    allowed_hosts: Annotated[
        list[str] | None,
        Option(
            "--allow-host",
            metavar="NAME",
            help="A name that clients reach the server by, besides localhost. May be repeated.",
        ),
    ] = None,
    workers: Annotated[
        int, Option(min=1, metavar="N", help="Processes for long documents and files.")
    ] = 2,
    bundle: options.Bundle = None,
    kb: options.Kb = None,
    model: options.Model = None,
    names: options.Names = None,
) -> None:
    """Serve a page for curators and an HTTP API for programs.

    \b
    Examples:
      genelink serve
      curl localhost:8000/annotate --json '{"text": "TP53 is mutated."}'
      curl 'localhost:8000/annotate?to=genes-csv' -F file=@export.nbib
    """
    with needs_extra("server", "The server"):
        import python_multipart
        import uvicorn

        from genelink.server.app import create_app
        from genelink.server.limits import Limits

    with _listen(host, port) as listener:
        app = create_app(
            limits=Limits(workers=workers, long_requests=4 * workers),
            hosts=[host, *(allowed_hosts or ())],
            bundle=bundle,
            kb=kb,
            model=model,
            names=names,
        )
        # The access log would hold query strings, and the form parser's quotes what it is sent.
        logging.getLogger(python_multipart.__name__).setLevel(logging.CRITICAL)
        config = uvicorn.Config(
            app,
            access_log=False,
            log_level="warning",
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        shown = f"[{host}]" if listener.family == socket.AF_INET6 else host
        tell(f"Serving at http://{shown}:{listener.getsockname()[1]}/ (Ctrl-C stops it).")
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():  # which would mean every address
        raise UsageError("--host is empty. Name an address, such as 127.0.0.1.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        taken = getattr(error, "errno", None) == errno.EADDRINUSE
        reason = f"{os.strerror(errno.EADDRINUSE)}. Choose another with --port" if taken else error
        raise GenelinkError(f"Cannot listen on {host}, port {port}: {reason}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener
