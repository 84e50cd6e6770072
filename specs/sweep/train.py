"""Trains a classifier of scikit-learn's handwritten digits, and reports its loss and accuracy as outputs."""

import argparse
import os
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")

import keras
from sklearn.datasets import load_digits

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--lr", type=float, required=True)
parser.add_argument("--batch", type=int, required=True)
args = parser.parse_args()

keras.utils.set_random_seed(0)
images, labels = load_digits(return_X_y=True)
images = images / 16
model = keras.Sequential([keras.Input((64,)), keras.layers.Dense(32, "relu"), keras.layers.Dense(10, "softmax")])
model.compile(keras.optimizers.Adam(args.lr), "sparse_categorical_crossentropy", metrics=["accuracy"])
model.fit(images[:1400], labels[:1400], batch_size=args.batch, epochs=3, verbose=2)
loss, accuracy = model.evaluate(images[1400:], labels[1400:], verbose=0)
model.save("model.keras")
Path(os.environ["YARNSUBMIT_OUTPUT"]).write_text(f"loss={loss:.4f}\naccuracy={accuracy:.4f}\n")
