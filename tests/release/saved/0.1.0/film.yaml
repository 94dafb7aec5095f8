extends: movie
fields:
  cast:
    fields:
      url: {follow: true}
      born: {type: date, labels: [Geboren]}
