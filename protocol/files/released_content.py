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
    "f10f6ec65533590ec618b741c9c25950e5aa673cbe174cb11a492dca48209e84": "1.1.0",
    "2f600fa64218070aefa9d1a7cfdae666de708fd1b092163f2227ae7024737451": "1.1.0",
    "049fe1dcef515a6a6cbfe5b2a05c22120178058766be1afde2067518310b8653": "1.1.0",
    "f6314672d848de92c1d641e0e81cf438cc68a152e1b789827bc54b7b3daf1ed4": "1.1.0",
    "77e2e0841b455ee676113666d2b4af3cebfc15aacc51ed913cb8a0309d7d6065": "1.1.0",
    "a58157a42862e5b6801c4dded1281cb8f5a3ea6436e2fcd61f87b2d0edb0f7b2": "1.1.0",
    "031910ef0540027bf89c9918f508d1805634b52b94dc657faff96b5cd30e591c": "1.1.0",
    "375e9b7a95cfa1abe6959831649db6c068cc5e8e7a8eee383d7bfa9d459a0f44": "1.1.0",
}


def content_digest(files: ContentFiles) -> bytes:
    return digest("content", files)


def release_of(files: ContentFiles) -> str | None:
    """The first release that shipped exactly these files."""
    return _RELEASES.get(content_digest(files).hex())
