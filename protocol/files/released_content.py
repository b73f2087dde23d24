"""The content that releases have shipped, so that a verdict can tell it from a table's own."""

from engine.content.loading import ContentFiles
from protocol.encoding import digest

_RELEASES = {
    "934312040736e7bc4b8d049a3efbf95b0849dd57f689b6bef0525a6594f32d43": "1.0.0",  # both maps
    "8dcd8217b25c48bbf04c824f0cbc5ad547a5256ed164b879c70060417d0eec2b": "1.0.0",  # voyage
    "39a45819b11b4f449e149dfab6e7f59e367258d88976c11354c0d4c6f3970778": "1.0.0",  # merchant
    "424202deec4902f3b76b7553f28523403facf23bc2e95b568978fef524ff05f5": "1.1.0",
    "38fd155443ddbdc713b0d6b0b980ecd853a30d4a7116e49b798075858435d8ae": "1.1.0",
    "bd475a5f752fd0b7af8be64625acae9c97a3a46e784927405f1b9be9eb5d3c7a": "1.1.0",
    "d21b27674f399217b543c76cdda68a5c5042f29eef3e9a50750e385a20c47694": "1.1.0",
    "d65a4afc0554807b63a2dbe358392e3b3ab1cb226a5e50bc3a56b7962e4c921b": "1.1.0",
    "042be69f050291ebd3cc1df45c141a6094a55eafbe48b5b1a2064679c801a695": "1.1.0",
    "5c1489798a8f818d0083d22c30ff86ee6a86795a2c2566a8a240dadf9e1687cd": "1.1.0",
    "d1ff75ff938b8a7bfef6cd70e87e4c61df9b7baab17d85420e6d68f9eb3cec6c": "1.1.0",
    "a3aa4408e038af8b99dacc9b32b7ff72ce6ea222728552fd75784b10dfad41ec": "1.1.0",
    "ba886ebc66396807874788d4f65f08c893af8cf00890f36a3e08ba2389fa49f8": "1.1.0",
    "e446544adeb31b1b671225887e42514860bb2cccfb49783577c0050b306610bc": "1.1.0",
    "9d4bdecec26740d45002283d9ae6781252fda9e5d7058bfb02827459d25494c0": "1.1.0",
    "d5e0195b0cdffbcd60a8b2ac1d0b0786c2bb1565390534bfb7aee3a80b3e1fed": "1.1.0",
    "7362af3ded847b3711901096ef3bd8fb380d26dfbb85b2c739dea6d55c4fca7f": "1.1.0",
    "ebf0aaf9b65eeb8d17c3eaeb38dd644294d85f60a1e9a3fe304ed0ffc158179b": "1.1.0",
}


def content_digest(files: ContentFiles) -> bytes:
    return digest("content", files)


def release_of(files: ContentFiles) -> str | None:
    """The first release that shipped exactly these files."""
    return _RELEASES.get(content_digest(files).hex())
