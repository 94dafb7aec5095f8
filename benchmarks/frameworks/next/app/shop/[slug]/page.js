import {notFound} from 'next/navigation';
import {Suspense} from 'react';
import {found} from '../../../catalogue';
import {Cards, Product} from '../../../components/shop';

// It waits, so that the page is streamed: a placeholder first, and this in a hidden block at the end.
async function Details({slug}) {
  await new Promise(done => setTimeout(done, 30));
  const {product, related} = found(slug) ?? notFound();
  return <><Product product={product} /><h2>You may also like</h2><Cards products={related} folder="/shop" /></>;
}

export default async function Page({params}) {
  return <Suspense fallback={<p>Loading…</p>}><Details slug={(await params).slug} /></Suspense>;
}
