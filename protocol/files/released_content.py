"""The content that releases have shipped, so that a verdict can tell it from a table's own."""

from engine.content.loading import ContentFiles
from protocol.encoding import digest

_RELEASES = {
    "934312040736e7bc4b8d049a3efbf95b0849dd57f689b6bef0525a6594f32d43": "1.0.0",  # both maps
    "8dcd8217b25c48bbf04c824f0cbc5ad547a5256ed164b879c70060417d0eec2b": "1.0.0",  # voyage
    "39a45819b11b4f449e149dfab6e7f59e367258d88976c11354c0d4c6f3970778": "1.0.0",  # merchant
    "202025845e10df229e361c06ab42aff471f1de0d75df67e3ef01b3663890245a": "1.1.0",
    "38fd155443ddbdc713b0d6b0b980ecd853a30d4a7116e49b798075858435d8ae": "1.1.0",
    "e04a46ae05d4a4499d2b8873db2e24ff8b1f01a0b82694ff131b25569adbed8e": "1.1.0",
    "d21b27674f399217b543c76cdda68a5c5042f29eef3e9a50750e385a20c47694": "1.1.0",
    "e8aae29436464d6a4ae4b2624b740e3486e6446f1d8ebbb822c42394c4667f84": "1.1.0",
    "042be69f050291ebd3cc1df45c141a6094a55eafbe48b5b1a2064679c801a695": "1.1.0",
    "fa84464043e104b8fe53e13289ebf7fe4213036de77df2b3141c36d233687fdc": "1.1.0",
    "d1ff75ff938b8a7bfef6cd70e87e4c61df9b7baab17d85420e6d68f9eb3cec6c": "1.1.0",
    "e2e1347eaaab57989b28c0613fa95a9fe971c70550923cadb2f4191df22808ff": "1.1.0",
    "ba886ebc66396807874788d4f65f08c893af8cf00890f36a3e08ba2389fa49f8": "1.1.0",
    "4c477685d7fe633c557821c06637b3cfe403d0d97f910e010cd032ec57a34dfb": "1.1.0",
    "9d4bdecec26740d45002283d9ae6781252fda9e5d7058bfb02827459d25494c0": "1.1.0",
    "cd3cac69683ccc5f06fed1b3419ed8a71d7ebb3391ccf1d2d59cc545c39d0aab": "1.1.0",
    "7362af3ded847b3711901096ef3bd8fb380d26dfbb85b2c739dea6d55c4fca7f": "1.1.0",
    "755b12c1f7ac038b425c12264e0b205bd3150d47fa6ee2b3e68a114da52a963d": "1.1.0",
}


def content_digest(files: ContentFiles) -> bytes:
    return digest("content", files)


def release_of(files: ContentFiles) -> str | None:
    """The first release that shipped exactly these files."""
    return _RELEASES.get(content_digest(files).hex())
