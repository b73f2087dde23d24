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
    "acab7dea33ddb397033e197793cf4e029291563a9faa786852f0915fb26e2915": "1.1.0",
    "98806a7f20be87cefb964c03632b5a5b6f82591ec5b22a9611a1a3e2848b59a8": "1.1.0",
    "e8f617d56be2b01a02fbbb6d1ba6b15ff84daa220d691cf52c0ec6864993f3cd": "1.1.0",
    "c461de0c7a26ec8a41ff3ac97330fcecfd678b68200b01d8f766e72ca1b6c0c2": "1.1.0",
    "918334652c3aabb9425bb66f020f38be8328c7e3fbd6fce06b2f8372504fce30": "1.1.0",
    "ca13c3e020ec3285ca0ccdfbe6cc25286b1319d9df9943decb528380471e863c": "1.1.0",
    "38064914a7626f4bf0cc897c2c0c3ec00b0767d91ad50f7be9b2ba4279d7a9fa": "1.1.0",
    "6ea00b7c63a44809e306c64bf07c433b669d4998f716de86a360096b264014c2": "1.1.0",
}


def content_digest(files: ContentFiles) -> bytes:
    return digest("content", files)


def release_of(files: ContentFiles) -> str | None:
    """The first release that shipped exactly these files."""
    return _RELEASES.get(content_digest(files).hex())
