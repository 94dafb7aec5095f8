format: 1
database: postgresql:///saved
settings:
  delay: 0.0  # the sites are our own
  proxy: ${SITES_PROXY}
  limits:
    response_seconds: 30.0
sites:
  flats:
    url: http://127.0.0.1:8102/
    schema: realestate
    examples: ../examples.csv
    model: ../model
    schedule: 30 6 * * 1-5 Asia/Tokyo
  films:
    url: http://127.0.0.1:8104/
    schema: ../film.yaml
    exclude:
      - /ueber-uns
