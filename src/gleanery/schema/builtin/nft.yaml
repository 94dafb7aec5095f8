name: nft
description: one token on a marketplace
fields:
  title: {type: text, labels: [作品名, tên, Titel]}
  collection: {type: text, labels: [コレクション, bộ sưu tập, Kollektion, Sammlung]}
  token_id: {type: text, labels: [token, トークンID, mã token]}
  price:
    type: money
    labels: [current price, buy now, 価格, giá, Preis]
    unlike: [floor price, last sale, best offer, volume]
  owner: {type: text, labels: [owned by, 所有者, chủ sở hữu, Besitzer]}
  traits:
    many: true
    labels: [properties, attributes, 特性, プロパティ, thuộc tính, Eigenschaften]
    fields:
      name: {type: text, labels: [trait type, type]}
      value: text
