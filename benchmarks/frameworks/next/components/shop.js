'use client';
import Link from 'next/link';
import {useState} from 'react';

export function Cards({products, folder}) {
  return (
    <ul className="grid gap-4">
      {products.map(({slug, name, price}) => (
        <li key={slug} className="rounded p-2">
          <Link href={`${folder}/${slug}`}>{name}</Link> <span className="text-sm">${price.toFixed(2)}</span>
        </li>
      ))}
    </ul>
  );
}

// Only the chosen variant is in the markup, and the SKU never is.
export function Product({product}) {
  const [at, choose] = useState(0);
  return (
    <article>
      <h1 className="text-xl">{product.name}</h1>
      <p className="font-bold">${product.price.toFixed(2)}</p>
      <p>{product.description}</p>
      <button onClick={() => choose((at + 1) % product.variants.length)}>Colour: {product.variants[at].colour}</button>
    </article>
  );
}
