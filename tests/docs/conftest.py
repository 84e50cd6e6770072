from tests.unit.conftest import shell  # noqa: F401
