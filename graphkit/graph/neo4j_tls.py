"""Whom an encrypted connection to Neo4j trusts, and why one failed."""

import os
import socket
import ssl
from pathlib import Path
from urllib.parse import urlsplit

from graphkit.errors import InputError

CERTIFICATE = "NEO4J_CERTIFICATE"
BOLT_PORT = 7687
PROBE_SECONDS = 2


def with_scheme(uri: str, suffix: str) -> str:
    """The address with this in place of its `+s` or `+ssc`.

    >>> with_scheme("neo4j+s://example.org", "")
    'neo4j://example.org'
    """
    scheme, _, rest = uri.partition("://")
    return f"{scheme.partition('+')[0]}{suffix}://{rest}"


def context_for(uri: str) -> ssl.SSLContext | None:
    """As the driver would make it, but with the user's own certificate. None where there is no encryption."""
    if not (suffix := uri.partition("://")[0].partition("+")[2]):
        return None
    if suffix not in ("s", "ssc"):
        raise ValueError(suffix)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if suffix == "ssc":
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return context
    context.load_default_certs()
    if file := os.environ.get(CERTIFICATE):
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # the server's own will do, whoever signed it
        try:
            context.load_verify_locations(Path(file).expanduser())
        except OSError as error:
            raise InputError(
                f"{CERTIFICATE} names {file}, which cannot be read as a certificate in PEM format."
            ) from error
    return context


def fault_of(uri: str) -> str | None:
    """Why no connection was made, if encryption is the reason.

    It shakes hands once more, sending nothing else, since the driver drops the cause when it asks for routes.
    """
    own = context_for(uri)
    context, place = own or context_for("bolt+ssc://"), urlsplit(uri)
    assert context
    try:
        plain = socket.create_connection((place.hostname, place.port or BOLT_PORT), PROBE_SECONDS)
    except OSError, ValueError:
        return None
    try:
        with plain, context.wrap_socket(plain, server_hostname=place.hostname):
            pass
    except ssl.SSLCertVerificationError as error:
        return (
            f"The server at {uri} answers, but its certificate is not trusted: {error.verify_message.rstrip('.')}.\n"
            f"{_repair(error)} To encrypt without checking who answers, give {with_scheme(uri, '+ssc')}."
        )
    except TimeoutError:
        return None
    except OSError:
        if not own:
            return None
        return (
            f"The server at {uri} answers, but not in TLS. It may still be starting; or check its Bolt port, and "
            f"that its TLS is on. To do without encryption, on a network that you trust, give {with_scheme(uri, '')}."
        )
    return None if own else f"The server at {uri} wants TLS. Give {with_scheme(uri, '+s')}."


def _repair(error: ssl.SSLCertVerificationError) -> str:
    if "mismatch" in error.verify_message:
        return "Use the host name that the certificate was made for."
    if "expired" in error.verify_message or "not yet valid" in error.verify_message:
        return "Renew it, or check this machine's clock."
    return f"Set {CERTIFICATE} to a PEM file with that certificate, or with its issuer's."
