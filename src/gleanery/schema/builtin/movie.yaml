name: movie
description: one film
fields:
  title: {type: text, labels: [作品名, tên phim, Filmtitel]}
  year: {type: year, labels: [release year, released, 製作年, 公開, năm sản xuất, Jahr, Produktionsjahr]}
  director: {type: text, labels: [directed by, 監督, đạo diễn, Regie]}
  genre: {type: text, many: true, labels: [ジャンル, thể loại], examples: [Drama, Comedy, Thriller, Komödie, コメディ]}
  cast:
    many: true
    key: [url]
    table: actor
    labels: [starring, 出演, キャスト, diễn viên, Besetzung, Darsteller]
    fields:
      name: {type: text, labels: [actor, 俳優, diễn viên, Darsteller, Schauspieler]}
      url: url
      role: {type: text, labels: [character, as, 役名, vai, Rolle, als], on_link: true}
