"""Trains an image classifier on as many workers as TF_CONFIG names, and resumes from its last checkpoint."""

import argparse
import hashlib
import os
import tempfile

os.environ["TF_USE_LEGACY_KERAS"] = "1"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")

import images
import numpy as np
import tensorflow as tf
import tf_keras as keras

BATCH = 256


def build_model(image_shape, steps):
    model = keras.Sequential(
        [
            keras.Input(image_shape),
            keras.layers.Rescaling(1 / 255),
            keras.layers.Flatten(),
            keras.layers.Dense(128, "relu"),
            keras.layers.Dense(10, "softmax"),
        ]
    )
    learning_rate = keras.optimizers.schedules.CosineDecay(0.01, steps)
    model.compile(keras.optimizers.Adam(learning_rate), "sparse_categorical_crossentropy", metrics=["accuracy"])
    return model


def batches(pixels, labels):
    """Every worker takes its own share of each batch. All epochs have one order, so a restart changes no result."""
    options = tf.data.Options()
    options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.DATA
    dataset = tf.data.Dataset.from_tensor_slices((pixels, labels))
    shuffled = dataset.shuffle(len(labels), seed=0, reshuffle_each_iteration=False)
    return shuffled.batch(BATCH, drop_remainder=True).repeat().with_options(options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="the folder with the four .gz files")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--checkpoints", default="checkpoints")
    parser.add_argument("--out", default="model.keras")
    args = parser.parse_args()

    keras.utils.set_random_seed(0)
    strategy = tf.distribute.MultiWorkerMirroredStrategy()
    pixels, labels = images.load(args.data, "train")
    steps_per_epoch = len(labels) // BATCH
    with strategy.scope():
        model = build_model(pixels.shape[1:], args.epochs * steps_per_epoch)
    model.fit(
        batches(pixels, labels),
        epochs=args.epochs,
        steps_per_epoch=steps_per_epoch,
        callbacks=[keras.callbacks.BackupAndRestore(args.checkpoints, delete_checkpoint=False)],
        verbose=2,
    )

    pixels, labels = images.load(args.data, "t10k")
    accuracy = np.mean(np.argmax(model(pixels), axis=1) == labels)
    weights = hashlib.sha256(b"".join(array.tobytes() for array in model.get_weights())).hexdigest()
    print(f"workers: {strategy.num_replicas_in_sync}, weights: {weights[:12]}, accuracy: {accuracy:.3f}")
    # Every worker must take part in saving, but only the first one's file is kept.
    with tempfile.TemporaryDirectory() as scratch:
        model.save(args.out if strategy.extended.should_checkpoint else f"{scratch}/model.keras")


if __name__ == "__main__":
    main()
