"""What search must never keep, show or send to an embedding server."""

import re
from typing import Final

_NAMES: Final = frozenset(
    {".envrc", ".flaskenv", ".npmrc", ".yarnrc.yml", ".pypirc", ".netrc", "_netrc", ".pgpass", ".my.cnf", ".htpasswd",
     ".git-credentials", ".dockercfg", ".s3cfg", ".boto", ".dev.vars", ".vault-token", ".vault_pass", "kubeconfig",
     "auth.json", "local.settings.json", "wp-config.php"}
)  # fmt: skip
_BEGINNINGS: Final = (".env.", ".env-", ".env_", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_ENDINGS: Final = (
    ".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".gpg", ".asc", ".ovpn",
    ".tfvars", ".tfvars.json", ".tfstate", ".tfstate.backup", ".secret", ".secrets", ".kubeconfig",
    ".docker/config.json", ".kube/config",
)  # fmt: skip
_FOLDERS: Final = frozenset({".ssh", ".gnupg", ".aws", ".env", ".envs", ".secrets"})
# `secrets.yaml` holds secrets, but `secrets.py` is code that handles them.
_DATA_EXTENSIONS: Final = frozenset(
    {"json", "yaml", "yml", "toml", "ini", "cfg", "conf", "properties", "xml", "txt", "csv"}
)
_TELLING_WORDS: Final = ("secret", "credential", "service-account", "service_account", "serviceaccount")

# Compiled on first use: few files need it.
_PRIVATE_KEY: Final = (
    rb"(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?=.{0,200}?[A-Za-z0-9+/]{40}).*?(?:-----END|\Z)"
)
_BLANKS: Final = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))


def holds_secrets(path: str) -> bool:
    """Whether files of this name commonly hold passwords, tokens or keys."""
    path = path.lower()
    *folders, name = path.split("/")
    if name in _NAMES or name.startswith(_BEGINNINGS) or path.endswith(_ENDINGS) or not _FOLDERS.isdisjoint(folders):
        return True
    is_data = "." not in name[1:] or name.rpartition(".")[2] in _DATA_EXTENSIONS
    return is_data and ("secrets" in folders or any(word in name for word in _TELLING_WORDS))


def without_keys(source: bytes) -> bytes:
    """The text with its private keys blanked. Every offset and line stays where it was."""
    if b"PRIVATE KEY" not in source:
        return source
    return re.sub(_PRIVATE_KEY, lambda key: key[0].translate(_BLANKS), source)
