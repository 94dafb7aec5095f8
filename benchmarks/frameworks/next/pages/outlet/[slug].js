import {found} from '../../catalogue';
import {Cards, Product} from '../../components/shop';

export const getServerSideProps = ({params}) => (found(params.slug) ? {props: found(params.slug)} : {notFound: true});

export default function Page({product, related}) {
  return <main><Product product={product} /><h2>You may also like</h2><Cards products={related} folder="/outlet" /></main>;
}
