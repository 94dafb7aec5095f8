# A Gleanery recipe. Edit any rule: one that no longer fits its checksum is pinned, and never relearned.
format: 1
site: '127.0.0.1:8104'
language: de

fields:
  title: //main/h1  # ours
  year:
    xpath: //dt[normalize-space()=$label]/following-sibling::*[1]
    label: Produktionsjahr
    confidence: 1.0
    checksum: '4509cd'
  director:
    xpath: //dt[normalize-space()=$label]/following-sibling::*[1]
    label: Regie
    confidence: 1.0
    checksum: a762fb
  genre:
    xpath: //dt[normalize-space()=$label]/following-sibling::*[1]
    label: Genre
    delimiter: ','
    confidence: 1.0
    checksum: '1e5c20'
  cast:
    xpath: //main//h2[normalize-space()=$label]/following-sibling::*[preceding-sibling::h2[1][normalize-space()=$label]]//li
    label: Besetzung
    confidence: 0.99
    checksum: fb1f4b
    fields:
      name:
        xpath: .//a
        confidence: 0.96
        checksum: d340bf
      url:
        xpath: .//a/@href
        confidence: 0.92
        checksum: '0441eb'
      role:
        xpath: ./text()[normalize-space()=$label]/following-sibling::*[1]
        label: als
        confidence: 0.97
        checksum: e7b636
      born:
        xpath:  # not found: write an XPath here

linked:
  cast.url:
    name:
      xpath: //h1
      confidence: 0.99
      checksum: '6c93e8'
    born:
      xpath: //dt[normalize-space()=$label]/following-sibling::*[1]
      label: Geboren
      date_order: dmy
      confidence: 1.0
      checksum: c48b3a

pages:
  targets:
    - /film/{n}-*
  leads:
    - /
    - /*
    - /darsteller/*
    - /filme?seite={n}
  main_content:
    - //main
  precision: 1.0
  recall: 1.0

schema:
  name: movie
  description: one film
  fields:
    title: {type: text, labels: [作品名, tên phim, Filmtitel]}
    year: {type: year, labels: [release year, released, 製作年, 公開, năm sản xuất, Jahr, Produktionsjahr]}
    director: {type: text, labels: [directed by, 監督, đạo diễn, Regie]}
    genre: {type: text, many: true, labels: [ジャンル, thể loại], examples: [Drama, Comedy, Thriller, Komödie, コメディ]}
    cast:
      many: true
      labels: [starring, 出演, キャスト, diễn viên, Besetzung, Darsteller]
      key: [url]
      table: actor
      fields:
        name: {type: text, labels: [actor, 俳優, diễn viên, Darsteller, Schauspieler]}
        url: {type: url, follow: true}
        role: {type: text, labels: [character, as, 役名, vai, Rolle, als], on_link: true}
        born: {type: date, labels: [Geboren]}
