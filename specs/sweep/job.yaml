# A small Keras job to sweep over. See docs/history.md.
name: tune
code: .
params: {lr: 0.01, batch: 32}
command: python train.py --lr ${{ params.lr }} --batch ${{ params.batch }}
outputs: [loss, accuracy]
artifacts: [model.keras]
timeout: 30m
