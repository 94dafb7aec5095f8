import Link from 'next/link';
import {listed} from '../../catalogue';
import {Cards} from '../../components/shop';

export default async function Shop({searchParams}) {
  const {products, page, pages} = listed(Number((await searchParams).page ?? 1));
  return (
    <>
      <h1>All lamps</h1>
      <Cards products={products} folder="/shop" />
      {page < pages && <Link href={`/shop?page=${page + 1}`}>Next</Link>}
    </>
  );
}
