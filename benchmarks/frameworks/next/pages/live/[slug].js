import {useRouter} from 'next/router';
import {useSearch} from '../../components/search';
import {Product} from '../../components/shop';

export default function Page() {
  const product = useSearch({slug: useRouter().query.slug});
  return <main>{product ? <Product product={product} /> : 'Loading…'}</main>;
}
