"""The paper's methods. Grounding DINO is a tiny untrained one, and SAM 2 sees small frames."""

import numpy as np
import pytest
import transformers
from PIL import Image

from beelens.api import Method, find_visits
from beelens.flowers.beesam.dino import Dino
from beelens.flowers.beesam.sam import first_frame
from training.flowers.sequences import TrueVisit, sample


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("east")
    sample(folder, 7, [TrueVisit(1, 1, 2)])
    return folder


@pytest.fixture(scope="module")
def dino(tmp_path_factory):
    folder, words = (
        tmp_path_factory.mktemp("dino"),
        ["[PAD]", "[UNK]", "[MASK]", "bee", "bees", "pollinating"],
    )
    # The model knows the marks that bound a phrase by their numbers in BERT's vocabulary.
    numbers = {word: n for n, word in enumerate(words)} | {"[CLS]": 101, "[SEP]": 102, ".": 1012}
    small = {"num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    swin = {"embed_dim": 8, "depths": [1] * 4, "num_heads": [1] * 4, "out_indices": [2, 3, 4]}
    config = transformers.GroundingDinoConfig(
        backbone_config=transformers.SwinConfig(**swin),
        text_config={"hidden_size": 8, "vocab_size": 1100, **small},
        **{"d_model": 32, "num_queries": 4, "encoder_layers": 1, "decoder_layers": 2},
        **{"encoder_ffn_dim": 32, "decoder_ffn_dim": 32},
    )
    transformers.set_seed(0)
    transformers.GroundingDinoForObjectDetection(config).save_pretrained(folder)
    pictures = transformers.GroundingDinoImageProcessor(size={"height": 224, "width": 224})
    tokenizer = transformers.BertTokenizer(vocab=numbers)
    transformers.GroundingDinoProcessor(pictures, tokenizer).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def sam(tmp_path_factory):
    """The real weights at a quarter of their picture's side, which is far less work."""
    folder, name = tmp_path_factory.mktemp("sam"), Method().sam
    try:
        config = transformers.Sam2VideoConfig.from_pretrained(name)
    except OSError:
        pytest.skip(f"{name} cannot be downloaded")
    config.image_size = config.prompt_encoder_config.image_size = 256
    config.memory_attention_rope_feat_sizes = [16, 16]
    config.vision_config.backbone_feature_sizes = [[64, 64], [32, 32], [16, 16]]
    transformers.Sam2VideoModel.from_pretrained(name, config=config).save_pretrained(folder)
    processor = transformers.Sam2VideoProcessor.from_pretrained(name)
    processor.image_processor.size = {"height": 256, "width": 256}
    processor.target_size = 256
    processor.save_pretrained(folder)
    return str(folder)


def test_the_first_frame_has_four_bees_and_two_are_flipped():
    bee = Image.new("RGBA", (6, 4), "red")
    bee.putpixel((0, 0), (0, 0, 0, 0))
    frame, corners = first_frame(Image.new("RGB", (80, 40), "blue"), bee)
    assert (np.asarray(frame)[..., 0] == 255).sum() == 4 * 23
    assert [frame.getpixel(tuple(box[:2].astype(int)))[0] for box in corners] == [0, 255, 0, 255]


def test_dino_keeps_to_its_threshold(dino):
    picture = Image.new("RGB", (400, 200), "green")
    found = Dino(dino, "bee", 0).find(3, picture)
    assert set(found.frame) == {3}
    assert (found.score >= 0.5).all()
    assert ((found.centre > 0) & (found.centre < picture.size)).all()
    assert len(Dino(dino, "bee", 1.01).find(3, picture)) == 0


@pytest.mark.parametrize("name", ["dino", "dino-pollinating", "dino-sam"])
def test_dino_s_boxes_feed_the_same_tables(footage, tmp_path, dino, sam, name):
    study = find_visits(footage, tmp_path, method=Method(name, sam=sam, dino=dino))
    assert study.problems == {}
    assert (tmp_path / "bees.csv").read_text().count("\n") == study.recordings[0].bees.sum() + 1 > 1


def test_sam_takes_our_detector_s_prompts(footage, tmp_path, sam):
    [ours] = find_visits(footage, tmp_path).recordings
    [theirs] = find_visits(footage, tmp_path, method=Method("beelens-sam", sam=sam)).recordings
    [visit] = ours.counted
    there = np.hypot(*(theirs.scan.sightings.centre - (visit.x, visit.y)).T) < 20
    assert {1, 2} <= set(theirs.scan.sightings.frame[there])
    assert not theirs.scan.sightings.look.any()


def test_a_model_that_cannot_be_had_is_named(footage, tmp_path):
    study = find_visits(footage, tmp_path / "out", method=Method("dino", dino=str(tmp_path)))
    assert "cannot be loaded" in study.problems[footage.as_posix()]
