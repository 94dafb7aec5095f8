name: article
description: one news story or blog post
fields:
  title: {type: text, labels: [headline, 見出し, tiêu đề, Überschrift]}
  author: {type: text, labels: [by, byline, 著者, 筆者, tác giả, Autor]}
  published:
    type: date
    labels: [date published, published time, posted, 公開日, 投稿日, ngày đăng, veröffentlicht]
    unlike: [updated, modified, 更新日, cập nhật, aktualisiert]
  body: {type: text, labels: [article body, post content, entry content, 本文, nội dung, Artikeltext]}
