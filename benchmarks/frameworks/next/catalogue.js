import products from './products.json';

const SIZE = 8;
const card = ({slug, name, price}) => ({slug, name, price});

export function listed(page) {
  return {products: products.slice((page - 1) * SIZE, page * SIZE).map(card), page, pages: Math.ceil(products.length / SIZE)};
}

export function found(slug) {
  const at = products.findIndex(product => product.slug === slug);
  return at < 0 ? null : {related: [1, 2, 3].map(step => products[(at + step) % products.length]), product: products[at]};
}
