# Trains on a GPU: docker compose -f compose.yaml -f compose.gpu.yaml up
services:
  worker:
    build:
      args: { VARIANT: gpu }
    environment:
      REASONER_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]
