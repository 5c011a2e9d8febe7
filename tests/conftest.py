import pytest
from PIL import Image

from training.wings import samples


@pytest.fixture
def sheet(tmp_path):
    """Saves a sheet of drawn wings under a name."""

    def save(name, count=12, dpi=1200, **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(samples.sheet(count, dpi, **options)[0]).save(path)
        return path

    return save
