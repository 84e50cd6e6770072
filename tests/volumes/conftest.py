import pytest


@pytest.fixture(autouse=True)
def helper_image(request):
    """The default cannot be pulled here."""
    if "site" in request.fixturenames and (site := request.getfixturevalue("site")).target == "kubernetes":
        site.configure(helper_image=site.image)
